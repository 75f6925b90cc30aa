"""ROUGE-1, ROUGE-2 and ROUGE-Lsum (Lin, 2004) from rouge-score: stemmed F1 for each document, from 0 to 100."""

from collections.abc import Sequence

import pandas as pd
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer
from tqdm import tqdm

from sectionwise.corpus.sentences import split_sentences

KINDS = ["rouge1", "rouge2", "rougeLsum"]


def rouge(predictions: Sequence[str], references: Sequence[str]) -> pd.DataFrame:
    """Lsum takes our sentences, since the library's own splitter would download NLTK's data."""
    scorer = RougeScorer(KINDS, tokenizer=DefaultTokenizer(use_stemmer=True))
    pairs = tqdm(list(zip(references, predictions, strict=True)), desc="ROUGE", unit=" texts", delay=3)
    scores = (scorer.score(*("\n".join(split_sentences(text)) for text in pair)) for pair in pairs)
    return pd.DataFrame([[100 * score[kind].fmeasure for kind in KINDS] for score in scores], columns=KINDS)
