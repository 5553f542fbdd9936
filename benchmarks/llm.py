"""Edge F1 and tokens with a language model, beside the default's.

    python -m benchmarks.llm MODEL [--batch FOLDER]

With `--batch`, the first run writes a folder of requests for each gold, and a later one scores the answers.
"""

import argparse
import tempfile
from pathlib import Path

import taxograph as tg
from benchmarks.measure import DATA

GOLDS = {
    "texeval2_environment_eurovoc_en": "environment",
    "texeval2_science_en": "science",
    "google_products_electronics": "Electronics",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--batch", type=Path)
    arguments = parser.parse_args()
    print("gold\tdefault F1\tF1\testimated tokens a term")
    with tempfile.TemporaryDirectory() as folder, tg.open_store(Path(folder, "store.db")) as store:
        for number, (gold, root) in enumerate(GOLDS.items(), 1):
            terms = (DATA / "gold" / f"{gold}.terms").read_text("utf-8").splitlines()
            planned = tg.LanguageModel(arguments.model, batch=folder, dry_run=True)
            default = tg.induce_hypernyms(terms, root=root, llm=planned)
            tokens = (planned.cost.prompt_tokens + planned.cost.answer_tokens) / len(terms)
            model = tg.LanguageModel(arguments.model, batch=arguments.batch and arguments.batch / str(number))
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


if __name__ == "__main__":
    main()
