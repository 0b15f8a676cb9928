"""Who frees what, what keeps what alive, and where null is refused."""
