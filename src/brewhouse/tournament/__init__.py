"""Private: everything about a tournament that needs no server.

A tournament is a chained stream of events. `checks` says which event may come next, `fold` applies
it, `standings` ranks the result, `rounds` pairs what follows, and `audit` repeats it all offline.
"""
