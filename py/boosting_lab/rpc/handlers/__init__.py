"""What the page can ask for, a module for each area. See jobs.py for how a call is made."""
