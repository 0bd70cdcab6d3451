"""Who sits with whom. `versions` says which algorithms make up each version.

An archive is verified by pairing its rounds again, so what these modules return for a given input
can never change. They use integers only, draw from `Draws` alone, count steps instead of seconds,
and never iterate over a set. A better algorithm is a new version beside these.
"""

PAIRING_VERSION = 2
