"""Speed beside the peers, one module for each group of cases."""
