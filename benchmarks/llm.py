"""Edge F1 and tokens with a language model, beside the default's.

    python -m benchmarks.llm MODEL [--batch FOLDER]
    python -m benchmarks.llm MODEL [--batch FOLDER] --names SHEET_FOLDER    # for `taxograph judge score`

With `--batch`, the first run writes a folder of requests for each gold, and a later one scores the answers.
"""

import argparse
import tempfile
from itertools import islice
from pathlib import Path

import taxograph as tg
from benchmarks.measure import DATA

CORPORA, DOCUMENTS, LEVELS = ("foldoc", "cs-titles"), 5000, (6, 24)
GOLDS = {
    "texeval2_environment_eurovoc_en": "environment",
    "texeval2_science_en": "science",
    "google_products_electronics": "Electronics",
}


def parents(name: str, batch: Path | None) -> None:
    print("gold\tdefault F1\tF1\testimated tokens a term")
    with tempfile.TemporaryDirectory() as folder, tg.open_store(Path(folder, "store.db")) as store:
        for number, (gold, root) in enumerate(GOLDS.items(), 1):
            terms = (DATA / "gold" / f"{gold}.terms").read_text("utf-8").splitlines()
            planned = tg.LanguageModel(name, batch=folder, dry_run=True)
            default = tg.induce_hypernyms(terms, root=root, llm=planned)
            tokens = (planned.cost.prompt_tokens + planned.cost.answer_tokens) / len(terms)
            model = tg.LanguageModel(name, batch=batch and batch / str(number))
            try:
                asked = tg.induce_hypernyms(terms, root=root, llm=model)
            except (tg.AnswersPending, tg.ModelError) as stop:
                print(f"{gold}\t{stop}")
                continue
            scores = []
            for taxonomy in default, asked:
                store.save(taxonomy, "induced", replace=True)
                scores.append(store.evaluate("induced", DATA / "gold" / f"{gold}.tsv").f1)
            print(f"{gold}\t{scores[0]:.3f}\t{scores[1]:.3f}\t{tokens:.0f}")


def names(name: str, batch: Path | None, sheets: Path) -> None:
    for corpus in CORPORA:
        texts = [
            record.text
            for record in islice(tg.read_corpus(DATA / "corpora" / f"{corpus}.jsonl.gz"), DOCUMENTS)
        ]
        model = tg.LanguageModel(name, batch=batch and batch / corpus)
        try:
            tree = tg.induce_topics(texts, levels=LEVELS, llm=model)
        except tg.AnswersPending as stop:
            tokens = (model.cost.prompt_tokens + model.cost.answer_tokens) / sum(LEVELS)
            print(f"{corpus}\t{tokens:.0f} estimated tokens a topic\t{stop}")
            continue
        trees = {f"{corpus}, {name}": tree, f"{corpus}, default": tg.induce_topics(texts, levels=LEVELS)}
        tg.judge_sample(trees, sheets / f"{corpus}.csv", tasks=["coverage"], corpus=texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--batch", type=Path)
    parser.add_argument("--names", type=Path)
    given = parser.parse_args()
    if given.names:
        names(given.model, given.batch, given.names)
    else:
        parents(given.model, given.batch)


if __name__ == "__main__":
    main()
