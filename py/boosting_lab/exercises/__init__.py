"""Programming exercises, and the runner of students' code."""
