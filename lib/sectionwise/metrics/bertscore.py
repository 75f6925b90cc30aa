"""BERTScore (Zhang et al., 2020) from bert-score, as BioLaySumm sets it: F1 at layer 17, no idf, no rescaling.

The model and tokenizer are loaded here, because with transformers 5 the library no longer gets RoBERTa's prefix
space, and fails on an empty text.
"""

from collections import defaultdict
from collections.abc import Sequence

from bert_score.utils import bert_cos_score_idf
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from sectionwise.runtime.hub import ModelFiles, quiet_transformers

MODEL = "FacebookAI/roberta-large"
LAYER = 17


def bertscore(predictions: Sequence[str], references: Sequence[str], files: ModelFiles, device: str) -> list[float]:
    """From 0 to 100 for each document, on its first 512 tokens. An empty text scores zero."""
    quiet_transformers()
    tokenizer = AutoTokenizer.from_pretrained(files.folder, add_prefix_space=True, model_max_length=512)
    model = AutoModel.from_pretrained(files.folder, add_pooling_layer=False)
    model.encoder.layer = model.encoder.layer[:LAYER]
    model.to(device).eval()
    weights = defaultdict(lambda: 1.0, {tokenizer.cls_token_id: 0.0, tokenizer.sep_token_id: 0.0})

    def f1(prediction: str, reference: str) -> float:
        scores = bert_cos_score_idf(model, [reference], [prediction], tokenizer, weights, batch_size=1, device=device)
        return 100 * float(scores[0, 2])

    pairs = tqdm(list(zip(predictions, references, strict=True)), desc="BERTScore", unit=" texts", delay=3)
    return [f1(*pair) if all(pair) else 0.0 for pair in pairs]
