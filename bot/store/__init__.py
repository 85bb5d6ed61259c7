"""The queue of events and the threads' ledgers, on SQLite or PostgreSQL.

Each module holds plain functions of a connection. `Database.run` calls one in a transaction.
"""
