"""What definitions add to an index's size, and to the time of a query."""

import json
import statistics
import time
from pathlib import Path

import apikin
from apikin_core.store.reader import open_index

_QUERIES = Path(__file__).parent.parent / "requests" / "apis-guru" / "queries.jsonl"


def report(path):
    index, size = open_index(path)
    stored = index.collections["operation"].definitions
    arrays = stored.items.data, stored.items.starts, stored.shared.data, stored.shared.starts
    own = sum(array.nbytes for array in (*arrays, stored.name_hashes, stored.named))
    print(f"index {size / 1e6:.0f} MB, of which definitions {own / 1e6:.0f} MB")
    texts = [json.loads(line)["text"] for line in _QUERIES.read_text().splitlines()][::3]
    times = {False: [], True: []}
    with apikin.open(path) as local:
        for turn in range(3):  # the first warms up, and the others differ in order
            for text in texts:
                for definitions in (False, True) if turn % 2 else (True, False):
                    start = time.thread_time()
                    local.recommend(text=text, level="operation", definitions=definitions)
                    times[definitions] += [time.thread_time() - start] if turn else []
    for average in statistics.median, statistics.mean:
        without, with_ = (1e3 * average(times[key]) for key in (False, True))
        ratio = with_ / without
        print(f"{average.__name__}: {without:.2f} ms without, {with_:.2f} ms with ({ratio:.2f}×)")
