"""Where tables are kept: DuckDB, Athena, Lambda functions and Home Assistant."""
