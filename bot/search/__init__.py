"""Keep an index of one repository's threads and docs, and rank hits.

It knows neither GitHub nor rules. The index is a cache, and no stored format.
"""
