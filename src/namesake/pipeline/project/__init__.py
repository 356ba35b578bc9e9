"""A folder of one's own for an experiment: writing its config, and running the workflow there."""

CONFIG_FILE = "config.yaml"
SCHEMA_FILE = "config.schema.json"
