"""What raises: a broken condition, a status object or a result."""
