"""The ranking tasks that the config knows by name."""

DERIVED = ("derived_breast_cancer", "derived_diabetes", "derived_iris", "derived_wine")
DERIVED_CREDIT = "Rankings derived from scikit-learn's bundled data, not made by people"

BENCHMARK_CREDIT = "Data by Cheng and Hüllermeier"
BENCHMARK_SOURCE = (
    "https://raw.githubusercontent.com/LoicAdam/Imprecise_Plackett_Luce/"
    "a563b7f3aee318c0fe7e06ae646e40d704b72ead/data"
)
# Each file has no header: this many features, and then an ordering. With its SHA-256.
BENCHMARKS = {
    "authorship": (70, "c2eb993a971ed9b7eb6fc07636159910ad84df22918f7125018489ec41e53cb9"),
    "bodyfat": (7, "01bdb5761599220bed51da50b19e14b85f2d1cd6dd96fe82250d76286c57bf81"),
    "glass": (9, "28ac12eac8fa903b242508415064d78bb43a99ab73f4fa610c498f02af41d1ae"),
    "housing": (6, "b50314a8301ad67a227c448d8fc9876bb0108495a01cf2023cd24467bc4d3b42"),
    "iris": (4, "6b0bc1f69363982ad19034d5bfa1421447b36ae7c994082d4b76d7a903cb6ef2"),
    "pendigits": (16, "34ff565eaa6f0e7c0dcab1abf257952fc1ae1c9ab2174a045a4748a71b821bfb"),
    "stock": (5, "39300f204f26dabd0548b061c755266cc23bf2c960f1868054f15aaed8b81b1f"),
    "vehicle": (18, "9ef2389ea539ae70e05d9cfb60733443492ba95256b05f9b0318d58bd7165c98"),
    "vowel": (10, "485e707f99460da7fd40041eccaf07998694c5331faac8c322fc9f2cde28bae2"),
    "wine": (13, "47df4c32dab2cb91e53af1112b1033161845081f3199fc4baa269cde90184a48"),
    "wisconsin": (16, "28c02a4196974b9d9448e4a4ac37f97f7604ba71c6700d94b5e7e4f513ec2cf4"),
}
