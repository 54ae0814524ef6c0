"""The peers, on one thread. Each goes from an id or a text to the ids of the ten best.

By id, a peer is asked for eleven, since it finds the seed too. None is asked for stored fields.
A term that a query repeats counts once, as in apikin.
"""

from collections.abc import Callable
from pathlib import Path

import bm25s
import faiss
import qdrant_edge as qdrant
import tantivy
from threadpoolctl import threadpool_limits

from apikin_core.arrays import Floats
from apikin_core.query import DEFAULT_LIMIT
from apikin_core.text.analyzer import terms
from benchmarks.speed.corpus import K1, SEED_TERMS, B, corpus_of
from benchmarks.speed.workload import Workload

HNSW_LINKS, HNSW_EF = 16, 100
PREFETCH = 20  # for the dense and the sparse search each, as in Qdrant's own example
_UPSERT_POINTS = 2_000
_WRITER_BYTES = 2_000_000_000  # enough for one segment


class Faiss:
    def __init__(self, workload: Workload) -> None:
        self._corpus = corpus_of(workload)
        self._index = faiss.read_index(str(workload.cached_folder("faiss", self._write) / "hnsw"))
        self._index.hnsw.efSearch = HNSW_EF
        faiss.omp_set_num_threads(1)

    def by_id(self, seed: str) -> list[str]:
        row = self._corpus.row_of[seed]
        _, found = self._index.search(self._corpus.vectors[row : row + 1], DEFAULT_LIMIT + 1)
        return [self._corpus.ids[each] for each in found[0].tolist()]

    def _write(self, folder: Path) -> None:
        index = faiss.IndexHNSWFlat(
            self._corpus.vectors.shape[1], HNSW_LINKS, faiss.METRIC_INNER_PRODUCT
        )
        index.hnsw.efConstruction = HNSW_EF
        with threadpool_limits(2):
            index.add(self._corpus.vectors)
        faiss.write_index(index, str(folder / "hnsw"))


class Tantivy:
    """One segment, in the corpus's order, so that a document's number is its row."""

    def __init__(self, workload: Workload) -> None:
        self._corpus = corpus_of(workload)
        index = tantivy.Index.open(str(workload.cached_folder("tantivy", self._write)))
        self._schema, self._searcher = index.schema, index.searcher()
        assert self._searcher.num_segments == 1

    def by_id(self, seed: str) -> list[str]:
        query = tantivy.Query.more_like_this_query(
            tantivy.DocAddress(0, self._corpus.row_of[seed]),
            min_doc_frequency=1,
            min_term_frequency=1,
            max_query_terms=SEED_TERMS,
        )
        return self._search(query, DEFAULT_LIMIT + 1)

    def by_text(self, text: str) -> list[str]:
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, "body", term, "freq"))
            for term in set(terms(text))
        ]
        return self._search(tantivy.Query.boolean_query(clauses), DEFAULT_LIMIT)

    def _search(self, query: tantivy.Query, limit: int) -> list[str]:
        hits = self._searcher.search(query, limit, count=False).hits  # a count disables pruning
        return [self._corpus.ids[address.doc] for _, address in hits]

    def _write(self, folder: Path) -> None:
        schema = tantivy.SchemaBuilder()
        schema.add_text_field("body", stored=True, tokenizer_name="whitespace", index_option="freq")
        writer = tantivy.Index(schema.build(), str(folder)).writer(_WRITER_BYTES, num_threads=1)
        for document in self._corpus.documents():
            writer.add_document(tantivy.Document(body=" ".join(document)))
        writer.commit()
        writer.wait_merging_threads()


class Bm25s:
    def __init__(self, workload: Workload) -> None:
        self._corpus = corpus_of(workload)
        self._model = bm25s.BM25.load(
            workload.cached_folder("bm25s", self._write), show_progress=False
        )
        assert self._model.backend == "numba"

    def by_id(self, seed: str) -> list[str]:
        columns = self._corpus.seed_columns(self._corpus.row_of[seed])
        return self._search([self._corpus.terms[column] for column in columns], DEFAULT_LIMIT + 1)

    def by_text(self, text: str) -> list[str]:
        return self._search(list(set(terms(text))), DEFAULT_LIMIT)

    def _search(self, words: list[str], limit: int) -> list[str]:
        found, _ = self._model.retrieve([words or [""]], k=limit, show_progress=False)
        return [self._corpus.ids[row] for row in found[0].tolist()]

    def _write(self, folder: Path) -> None:
        model = bm25s.BM25(k1=K1, b=B, backend="numba")
        model.index(list(self._corpus.documents()), show_progress=False)
        model.save(folder, show_progress=False)


class Qdrant:
    """HNSW and sparse BM25, fused by reciprocal rank. Vectors are the corpus's unless given."""

    def __init__(
        self,
        workload: Workload,
        vectors: Floats | None = None,
        encode: Callable[[str], Floats] | None = None,
    ) -> None:
        self._corpus = corpus_of(workload)
        self._vectors = self._corpus.vectors if vectors is None else vectors
        self._encode = encode
        folder = workload.cached_folder(f"qdrant-{self._vectors.shape[1]}", self._write)
        self._shard = qdrant.EdgeShard.load(str(folder))
        self._fusion = qdrant.Fusion.Rrf(k=60)

    def by_id(self, seed: str) -> list[str]:
        row = self._corpus.row_of[seed]
        return self._search(self._vectors[row], self._corpus.seed_columns(row), DEFAULT_LIMIT + 1)

    def by_text(self, text: str) -> list[str]:
        columns = self._corpus.columns(text)
        vector = self._encode(text) if self._encode else self._corpus.vector(columns)
        return self._search(vector, columns, DEFAULT_LIMIT)

    def _search(self, vector: Floats, columns: list[int], limit: int) -> list[str]:
        words = qdrant.SparseVector(columns, self._corpus.idf[columns].tolist())
        searches = [
            qdrant.Prefetch(PREFETCH, qdrant.Query.Nearest(vector.tolist(), using="dense")),
            qdrant.Prefetch(PREFETCH, qdrant.Query.Nearest(words, using="sparse")),
        ]
        request = qdrant.QueryRequest(
            limit, query=self._fusion, prefetches=searches, with_vector=False, with_payload=False
        )
        return [self._corpus.ids[point.id] for point in self._shard.query(request)]

    def _write(self, folder: Path) -> None:
        config = qdrant.EdgeConfig(
            vectors={"dense": qdrant.EdgeVectorParams(self._vectors.shape[1], qdrant.Distance.Dot)},
            sparse_vectors={"sparse": qdrant.EdgeSparseVectorParams(on_disk=False)},
            hnsw_config=qdrant.HnswIndexConfig(HNSW_LINKS, HNSW_EF, full_scan_threshold=10),
            optimizers=qdrant.EdgeOptimizersConfig(default_segment_number=1, indexing_threshold=1),
            max_search_threads=1,
        )
        shard, weights = qdrant.EdgeShard.create(str(folder), config), self._corpus.saturated()

        def point(row: int) -> qdrant.Point:
            span = slice(*weights.indptr[row : row + 2])
            words = qdrant.SparseVector(weights.indices[span].tolist(), weights.data[span].tolist())
            return qdrant.Point(row, {"dense": self._vectors[row].tolist(), "sparse": words})

        rows = range(len(self._vectors))
        for first in rows[::_UPSERT_POINTS]:
            points = list(map(point, rows[first : first + _UPSERT_POINTS]))
            shard.update(qdrant.UpdateOperation.upsert_points(points))
        shard.optimize()
        assert shard.info().indexed_vectors_count == 2 * len(rows), "unindexed vectors are scanned"
        shard.close()
