"""How often the search finds what a maintainer then linked, and the weights that do so best.

Each export is replayed in order of time. A case is an outsider's issue in which a maintainer linked
an earlier issue, or a section of the docs, that the post itself does not name. The cases in the
later half of each history are scored, with weights that were fitted on the other projects.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bot.model.hits import DocsRoot, Search
from bot.replay.exports import read_export
from bot.replay.past_index import PastIndex, read_checkout
from bot.search import docs_search, thread_search
from bot.search.docs_site import Site
from bot.search.index_file import opened
from bot.search.references import references_in


@dataclass
class Case:
    evidence: dict
    wanted: set
    is_scored: bool


def linked(history, url):
    """The threads and the addresses that maintainers gave, and the post did not."""
    own = references_in(f"{history.thread.title}\n\n{history.thread.body}", url)
    answers = (c.body for c in history.comments if c.author.login in history.maintainers)
    given = [references_in(text, url) for text in answers]
    threads = {number for each in given for number in each.threads} - set(own.threads)
    return threads, {address for each in given for address in each.addresses}, own.addresses


def replay(export, checkout, roots, every):
    """The cases for threads, which include one in `every` issue without a link, and for docs."""
    with export.open("rb") as file:
        histories = sorted(read_export(file), key=lambda h: (h.thread.created, h.thread.number))
    url, earlier, threads, docs = histories[-1].repository_url, set(), [], []
    site = Site(roots, url)
    with tempfile.TemporaryDirectory() as folder, opened(Path(folder, "index")) as index:
        index.set_note("url", url)
        if checkout:
            read_checkout(index, checkout, site)
        past = PastIndex(index, histories)
        for position, history in enumerate(histories):
            thread, is_late = history.thread, position >= len(histories) // 2
            search = Search(thread.title, thread.body, thread.number, thread.created, roots)
            numbers, addresses, own = linked(history, url)
            places = set(docs_search.places_named(index, site, addresses).values())
            places -= set(docs_search.places_named(index, site, own).values())
            if thread.reporter.login in history.maintainers or position < len(histories) // 4:
                numbers, places = set(), set()
            numbers &= earlier
            is_sampled = position % every == 0
            if numbers or is_sampled:
                evidence = thread_search.evidence_for(past.before(search), search)
                threads.append((Case(evidence, numbers, is_late and bool(numbers)), is_sampled))
            if places:
                evidence = docs_search.section_evidence(past.before(search), search)
                docs.append(Case(evidence, places, is_late))
            earlier.add(thread.number)
    return threads, docs


def fit(projects, shape):
    """A conditional logit, by damped Newton steps. A project counts as the root of its cases."""
    samples = []
    for cases in projects:
        usable = [case for case in cases if case.wanted & case.evidence.keys()]
        for case in usable:
            hit = np.array([key in case.wanted for key in case.evidence], float)
            values = np.array(list(case.evidence.values()), float)
            samples.append((values, hit / hit.sum(), len(usable) ** -0.5))
    total, weights = sum(share for *_, share in samples), np.zeros(len(shape._fields))
    for _ in range(25):
        gradient, curvature = 1e-3 * weights, 1e-3 * np.eye(len(weights))
        for values, hit, share in samples:
            scores = values @ weights
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            mean = chances @ values
            gradient += share / total * (mean - hit @ values)
            curvature += share / total * ((values.T * chances) @ values - np.outer(mean, mean))
        step = np.linalg.solve(curvature, gradient)
        weights -= step / (1 + 2 * np.sqrt(gradient @ step))
    return shape(*weights.round(2).tolist())


def found(cases, rank, shown):
    return [bool(c.wanted & set(rank(c.evidence)[:shown])) for c in cases if c.is_scored]


def others(projects, name):
    return [cases for other, cases in projects.items() if other != name] or [projects[name]]


def report_threads(projects, sampled):
    pooled, pooled_words = [], []
    for name, cases in projects.items():
        weights = fit(others(projects, name), thread_search.Evidence)
        hits = found(cases, lambda e, w=weights: thread_search.ranked(e, w), thread_search.SHOWN)
        words = found(cases, lambda e: sorted(e, key=lambda n: e[n].place_by_words), 10)
        lists = [thread_search.ranked(case.evidence, weights) for case in sampled[name]]
        [(_, most)] = Counter(each[0] for each in lists if each).most_common(1)
        print(
            f"{name}: {np.mean(hits):.1%} of {len(hits)} among ten; by words alone "
            f"{np.mean(words):.1%}; one thread first for {most / len(lists):.1%} of {len(lists)}"
        )
        pooled, pooled_words = pooled + hits, pooled_words + words
    print(f"pooled: {np.mean(pooled):.1%} of {len(pooled)}; by words {np.mean(pooled_words):.1%}")
    print(fit(projects.values(), thread_search.Evidence))


def report_docs(projects):
    for name, cases in projects.items():
        weights = fit(others(projects, name), docs_search.SectionEvidence)
        text_alone = weights._replace(links=0, threads_linking=0, links_to_page=0)
        hits, by_text = (
            found(cases, lambda e, w=w: docs_search.ranked_sections(e, w), docs_search.SHOWN)
            for w in (weights, text_alone)
        )
        shares = f"{np.mean(hits):.1%} of {len(hits)} among five; by text {np.mean(by_text):.1%}"
        print(f"{name}, docs: {shares}")
    print(fit(projects.values(), docs_search.SectionEvidence))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", type=Path, nargs="+", help="JSON Lines of threads")
    parser.add_argument("--checkouts", type=Path, help="holds a folder named as each export")
    parser.add_argument(
        "--root", action="append", default=[], metavar="EXPORT:PATH[:URL]", help="as under `docs`"
    )
    parser.add_argument("--every", type=int, default=1, help="sample the issues for first hits")
    options = parser.parse_args()
    threads, sampled, docs = {}, {}, {}
    for export in options.exports:
        name = export.stem
        given = (root.split(":", 2) for root in options.root)
        roots = tuple(DocsRoot(*rest) for project, *rest in given if project == name)
        checkout = options.checkouts and options.checkouts / name
        cases, docs[name] = replay(export, checkout, roots, options.every)
        threads[name] = [case for case, _ in cases]
        sampled[name] = [case for case, is_sampled in cases if is_sampled]
    report_threads(threads, sampled)
    if with_docs := {name: cases for name, cases in docs.items() if cases}:
        report_docs(with_docs)


if __name__ == "__main__":
    main()
