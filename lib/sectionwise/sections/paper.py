"""The figures that Bakker and Kamps published, to print beside ours. Scores are (accuracy, weighted F1)."""

CORPUS = {
    "reviews": 7703,
    "sentences in an abstract": 25.0,
    "sentences in a PLS": 14.8,
    "tokens in an abstract sentence": 32.4,
    "tokens in a PLS sentence": 26.4,
    "% of PLS with headings": 44.0,
}
TABLE_1 = {"step 1": (79.0, 79.2), "step 2": (87.6, 87.3), "overall": (83.3, 83.4)}
TABLE_2 = {
    "linear manual": (72.1, 71.3),
    "linear auto": (78.0, 77.1),
    "bilstm manual": (79.3, 77.3),
    "bilstm auto": (85.4, 85.1),
}
TABLE_3 = {"linear manual": 2.0, "linear auto": 0.2, "bilstm manual": 1.0, "bilstm auto": 0.5}
TABLE_5 = {
    "Gemma3-27B-it": (81.7, 82.3),
    "Qwen2.5-32B-Instruct": (84.2, 83.8),
    "Llama3.3-70B-Instruct": (83.6, 83.1),
    "Qwen2.5-72B-Instruct": (82.4, 82.3),
}
# H100-seconds a review.
TABLE_6 = {
    "aligner": 0.80,
    "classifier": 0.01,
    "Gemma3-27B-it": 3.68,
    "Qwen2.5-32B-Instruct": 5.11,
    "Llama3.3-70B-Instruct": 10.57,
    "Qwen2.5-72B-Instruct": 11.38,
}
