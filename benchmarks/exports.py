"""CPU time to make the three exports of the bundled feed. The target is under 0.6 s.

python benchmarks/exports.py
"""

import gc
import json
import time
from importlib.resources import files

from ratecard.publish.compat import compat_files

feed = json.loads((files("ratecard") / "data" / "prices.json").read_bytes())
gc.disable()  # as `ratecard build` does
began = time.process_time()
exports = compat_files(feed)
print(f"{time.process_time() - began:.2f} s of CPU for {len(feed['models']):,} rows")
for path, body in exports.items():
    print(f"{path}: {len(body) / 1e6:.1f} MB")
