"""The plan as C or C++: code files, and the table file."""
