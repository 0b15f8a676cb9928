"""Runs C++ on a local Dask cluster: pip install "dask[distributed]"

Tasks use the module as any other global, and structs travel by value. Each worker finds the
module in the cache, or builds it.
"""

from dask.distributed import Client, LocalCluster

import ferrule

CODE = """
#include <vector>
namespace collatz {
struct Range { long first, end; };
struct Chain { std::vector<long> values; };

inline Chain longest(Range range) {
    Chain best, chain;
    for (long start = range.first; start < range.end; start++) {
        chain.values = {start};
        for (long n = start; n > 1;) chain.values.push_back(n = n % 2 ? 3 * n + 1 : n / 2);
        if (chain.values.size() > best.values.size()) best = chain;
    }
    return best;
}
}
"""
LIMIT, BLOCK = 400_000, 50_000


def main():
    collatz = ferrule.load(name="chains", code=CODE, language="c++").collatz

    def search(first):
        return collatz.longest(collatz.Range(first, first + BLOCK))

    # The scheduler serves its status over HTTP even with no dashboard, by default on port 8787.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=2, host="127.0.0.1", scheduler_kwargs=scheduler)
    with cluster, Client(cluster) as client:
        chains = client.gather(client.map(search, range(0, LIMIT, BLOCK)))
    best = max((chain.values for chain in chains), key=len)
    print(f"the longest chain below {LIMIT:,} starts at {best[0]:,}: {len(best) - 1} steps")


if __name__ == "__main__":
    main()
