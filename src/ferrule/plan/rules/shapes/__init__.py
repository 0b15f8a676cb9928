"""Rules that give a type more to offer: methods, properties, arrays and overrides."""
