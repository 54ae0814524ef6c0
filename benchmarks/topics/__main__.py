"""python -m benchmarks.topics STUDY [JUDGED_SET...]

  ranking    nDCG@10 of `topic-mfi`, and of the topic cosine alone, over five seeds
  planted    correlations recovered from generated documents; takes no set
  held-out   likelihood of unseen words, with a full Σ and with a diagonal one
  peers      training time and coherence beside gensim's LDA and tomotopy's CTM
  by-id      what the topic cosine would add to the default ranking of a seed's neighbours

Set OMP_NUM_THREADS=1 when comparing times.
"""

import argparse
from pathlib import Path

from benchmarks.topics import by_id, correlations, peers, ranking

STUDIES = {
    "ranking": ranking.report,
    "held-out": correlations.report_held_out,
    "peers": peers.report,
    "by-id": by_id.report,
}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("study", choices=["planted", *STUDIES])
    parser.add_argument("sets", nargs="*", type=Path)
    options = parser.parse_args()
    if options.study == "planted":
        correlations.report_planted()
    elif not options.sets:
        parser.error(f"{options.study} needs the folder of a judged set")
    else:
        for folder in options.sets:
            print(folder.name, flush=True)
            STUDIES[options.study](folder)


if __name__ == "__main__":
    main()
