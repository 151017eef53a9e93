import math
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pxgl_core.errors import InputError
from pxgl_core.patterns import census as census_module
from pxgl_core.patterns import counted, occurrences, ranked
from pxgl_core.patterns.census import take_census, take_censuses
from pxgl_core.patterns.counted import count_patterns
from pxgl_core.patterns.enumerator import BLOCK_DRAWS
from pxgl_core.patterns.families import SEVEN
from pxgl_core.patterns.graphs import Graphs
from pxgl_core.patterns.pattern import custom_pattern, parse_pattern, parse_patterns
from pxgl_core.patterns.tally import nth_largest
from tests.graphs import dataset_of, shuffled, small_graphs


def induced(graph, low, high):
    for size in range(low, high + 1):
        yield from (graph.subgraph(nodes) for nodes in combinations(graph, size))


def paths(graph):
    pairs = combinations(graph, 2)
    return sum(1 for a, b in pairs for _ in nx.all_simple_paths(graph, a, b, cutoff=5))


def trees(graph):
    shapes = [tree for size in (4, 5, 6) for tree in nx.nonisomorphic_trees(size)]
    return sum(copies(graph, tree) for tree in shapes if max(dict(tree.degree).values()) >= 3)


def copies(graph, shape):
    def maps(host):
        matcher = nx.isomorphism.GraphMatcher(host, shape)
        return sum(1 for _ in matcher.subgraph_monomorphisms_iter())

    return maps(graph) // maps(shape)


def wheels(graph):
    rims = (nx.chordless_cycles(graph.subgraph(graph[hub]).copy(), 6) for hub in graph)
    return sum(len(rim) >= 4 for around_hub in rims for rim in around_hub)


def stars(graph):
    leaves = (part for hub in graph for part in induced(graph.subgraph(graph[hub]), 3, 5))
    return sum(not part.number_of_edges() for part in leaves)


ORACLES = {
    "path": paths,
    "tree": trees,
    "graphlet": lambda graph: sum(map(nx.is_connected, induced(graph, 3, 5))),
    "cycle": lambda graph: sum(1 for _ in nx.chordless_cycles(graph, length_bound=8)),
    "clique": lambda graph: sum(3 <= len(c) <= 6 for c in nx.enumerate_all_cliques(graph)),
    "wheel": wheels,
    "star": stars,
}


def total(graph, pattern, **options):
    return take_census(dataset_of([graph]), parse_pattern(pattern), **options).totals[0]


def row(census, graph):
    counts = census.counts[[graph]]
    return dict(zip(census.keys[counts.indices], counts.data, strict=True))


@pytest.mark.parametrize("name", SEVEN)
@given(graph=small_graphs())
def test_exact_count_equals_networkx(name, graph):
    assert total(graph, name, budget=None) == ORACLES[name](graph)


@pytest.mark.parametrize("name", ["cycle", "wheel", "star", "clique"])
def test_largest_sizes_equal_networkx(name):
    parts = [nx.cycle_graph(8), nx.cycle_graph(9), nx.wheel_graph(7), nx.wheel_graph(8)]
    graph = nx.disjoint_union_all([*parts, nx.star_graph(7), nx.complete_graph(7)])
    assert total(shuffled(graph), name, budget=None) == ORACLES[name](graph) > 0


@pytest.mark.parametrize("name", SEVEN)
def test_budgeted_counts_average_to_the_exact_count(name):
    dataset, pattern = dataset_of([nx.gnp_random_graph(18, 0.5, seed=1)]), parse_pattern(name)
    exact = take_census(dataset, pattern, budget=None).totals[0]
    samples = [take_census(dataset, pattern, budget=12, seed=seed) for seed in range(300)]
    estimates = np.array([sample.totals[0] for sample in samples])
    error = estimates.std() / np.sqrt(len(estimates))
    assert not any(sample.exact[0] for sample in samples)
    assert 0 < error < 0.05 * exact
    assert abs(estimates.mean() - exact) < 4 * error


@given(small_graphs(most_nodes=7))
def test_labelled_graphlets_are_the_isomorphism_classes(graph):
    same = nx.isomorphism.categorical_node_match("label", None)
    kinds, tally = [], Counter()
    for part in filter(nx.is_connected, induced(graph, 3, 5)):
        matches = (i for i, kind in enumerate(kinds) if nx.is_isomorphic(part, kind, same, same))
        kind = next(matches, len(kinds))
        kinds += [part] * (kind == len(kinds))
        tally[kind] += 1
    census = take_census(dataset_of([graph]), parse_pattern("graphlet"), budget=None)
    assert sorted(census.counts.toarray()[0, ~census.is_shape]) == sorted(tally.values())


@pytest.mark.parametrize("size", [5, 6, 7])
def test_keys_tell_all_connected_graphs_apart(size):
    atlas = [g for g in nx.graph_atlas_g() if len(g) == size and nx.is_connected(g)]
    dataset = dataset_of(atlas + [shuffled(graph) for graph in atlas])
    census = take_census(dataset, parse_pattern(f"graphlet:{size}"))
    assert census.counts.sum(axis=0)[census.is_shape].tolist() == [2] * len(atlas)


@pytest.mark.parametrize("name", [*SEVEN, "subtree", "walk"])
@given(graph=small_graphs())
def test_exact_counts_ignore_node_order(name, graph):
    census = take_census(dataset_of([graph, shuffled(graph)]), parse_pattern(name), budget=None)
    assert row(census, 0) == row(census, 1)


@pytest.mark.parametrize("name", SEVEN)
def test_estimates_ignore_the_rest_of_the_file(name, monkeypatch):
    graph, pattern = nx.gnp_random_graph(60, 0.4, seed=2), parse_pattern(name)
    other = nx.path_graph(4)
    nx.set_node_attributes(other, "0 sorts first", "label")
    alone = take_census(dataset_of([graph]), pattern, budget=64)
    monkeypatch.setattr(census_module, "CHUNK_GRAPHS", 2)
    among = take_census(dataset_of([other, other, other, graph]), pattern, budget=64)
    assert not alone.exact[0]
    assert row(alone, 0) == row(among, 3)


def test_graph_too_large_for_the_bit_matrix_is_counted_exactly():
    rungs = ranked.BIT_MATRIX_NODES // 2 + 10
    assert total(nx.ladder_graph(rungs), "cycle", budget=None) == rungs - 1


def test_walk_counts_give_the_product_graph_kernel():
    first, second = nx.cycle_graph(5), nx.star_graph(3)
    census = take_census(dataset_of([first, second]), parse_pattern("walk:2-4"))
    counts = census.counts.toarray()[:, ~census.is_shape]
    product = nx.to_numpy_array(nx.tensor_product(first, second))
    assert counts[0] @ counts[1] == sum(np.linalg.matrix_power(product, k).sum() for k in (1, 2, 3))


@given(small_graphs())
def test_subtrees_equal_networkx_hashes(graph):
    hashes = nx.weisfeiler_lehman_subgraph_hashes(graph, "label", "label", iterations=3)
    expected = Counter(colours[-1] for colours in hashes.values())
    census = take_census(dataset_of([graph]), parse_pattern("subtree:3"))
    assert sorted(census.counts.data) == sorted(expected.values())


@pytest.mark.parametrize("shape", [nx.house_graph(), nx.cycle_graph(4), nx.star_graph(3)])
@given(graph=small_graphs())
def test_own_pattern_count_equals_networkx(shape, graph):
    assert total(graph, custom_pattern("mine", shape), budget=None) == copies(graph, shape)


def test_own_pattern_joins_its_examples_and_honours_labels():
    graph = nx.complete_graph(4)
    graph.nodes[0]["label"] = "N"
    assert total(graph, custom_pattern("mine", "a-b-c-a, b=N")) == 3
    assert total(graph, custom_pattern("mine", "a-b-c-a", "1 2\n2 3\n3 4\n4 1")) == 4 + 3


@pytest.mark.parametrize("example", ["a-b, c-d", "", "a->b", nx.path_graph(17)])
def test_bad_own_pattern_is_refused(example):
    with pytest.raises(InputError, match="mine"):
        custom_pattern("mine", example)


def test_patterns_are_read_as_people_type_them():
    assert [p.name for p in parse_patterns("Paths, cycle:5-6,cycle:3-8,")] == [
        "path",
        "cycle:5-6",
        "cycle",
    ]
    for text in ["ring", "cycle:2", "cycle:6-4", ""]:
        with pytest.raises(InputError):
            parse_patterns(text)


def test_unaffordable_exact_count_is_refused():
    dataset = dataset_of([nx.path_graph(4), nx.complete_graph(100), nx.complete_graph(100)])
    with pytest.raises(InputError, match="graph 1: an exact count of path needs more"):
        count_patterns(dataset, parse_patterns("cycle:4,path"), budget=None, cache=False)


def test_unaffordable_exact_count_is_given_up_before_the_work():
    dataset = dataset_of([nx.complete_graph(100)])
    found = occurrences.find(dataset, Graphs.of(dataset), 0, parse_pattern("path"), budget=None)
    assert not found.exact
    assert len(found.nodes) <= 1 + sum(math.perm(100, size) for size in (1, 2, 3))


def test_last_size_is_counted_across_blocks():
    assert math.perm(9, 6) > 10 * BLOCK_DRAWS
    assert total(nx.complete_graph(9), "path:6", budget=None) == math.perm(9, 6) / 2
    assert total(nx.complete_graph(9), "tree:6", budget=None) == math.comb(9, 6) * (6**4 - 360)


@given(graph=small_graphs())
def test_patterns_counted_together_equal_those_counted_alone(graph):
    dataset, patterns = dataset_of([graph]), parse_patterns(["walk", "subtree", *SEVEN])
    together = count_patterns(dataset, patterns, cache=False)
    for pattern, census in zip(patterns, together.censuses, strict=True):
        assert row(census, 0) == row(take_census(dataset, pattern), 0)


def test_cache_is_keyed_by_content_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("PXGL_HOME", str(tmp_path))
    calls = []
    monkeypatch.setattr(
        counted, "take_censuses", lambda *given: calls.append(given) or take_censuses(*given)
    )

    def rings(graph):
        return count_patterns(dataset_of([graph]), parse_patterns("cycle"))["cycle"].totals[0]

    assert [rings(nx.cycle_graph(5)), rings(nx.cycle_graph(5)), len(calls)] == [1, 1, 1]
    assert rings(nx.path_graph(5)) == 0
    for entry in tmp_path.rglob("*.npz"):
        entry.write_bytes(entry.read_bytes()[:300])
    assert [rings(nx.cycle_graph(5)), len(calls)] == [1, 3]


@given(st.lists(st.integers(0, 9), min_size=1))
def test_selection_agrees_with_sorting(values):
    found = [nth_largest(np.array(values, float), rank + 1) for rank in range(len(values))]
    assert found == sorted(values, reverse=True)
