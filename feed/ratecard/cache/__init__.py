"""Whether caching pays: ahead of time from a workload, and afterwards from a log."""

from ratecard.cache.options import Option, Plan
from ratecard.cache.plan import plan_cache

__all__ = ["Option", "Plan", "plan_cache"]
