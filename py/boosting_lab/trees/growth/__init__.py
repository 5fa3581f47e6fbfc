"""The state of a batch of trees while it grows: its sample, and the open nodes of a level."""
