"""The sentences that say what a feed's fields mean, for the commands, the reports and the site.

They hold text from sources as it is, so whatever shows them escapes them.
"""
