"""The schema, units and TOML of a scene."""
