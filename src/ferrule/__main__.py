"""`python -m ferrule`."""

from .cli import main

raise SystemExit(main())
