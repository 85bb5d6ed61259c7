"""The inbox and the ledger, on SQLite or PostgreSQL.

Each module holds plain functions of a connection. `Database.run` calls one in a transaction.
"""
