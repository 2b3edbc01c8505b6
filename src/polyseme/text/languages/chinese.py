"""Chinese, which is cut into words by Jieba's dictionary and hidden Markov model."""

import re
from collections.abc import Iterator

from polyseme.text.languages.general import Language, word_set

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_RUNS = re.compile(f"([{HAN}]+)|[^{HAN}]+")


class Chinese(Language):
    stop_words = word_set("""
        一个 一些 一种 不 与 且 为 为了 为什么 么 之 也 了 于 什么 从 他 他们 以 以及 们 会 但
        但是 你 你们 其 其中 则 到 却 又 及 可 可以 吗 吧 呢 和 哪 哪个 哪些 哪里 啊 因 因为 因此 在
        地 多少 她 她们 如 如何 如果 它 它们 对 对于 将 就 已 已经 并 并且 很 得 怎么 怎样 您 我
        我们 或 或者 所 所以 才 把 是 有 此 没有 由 由于 的 着 等 给 而 而且 能 自己 至 虽然 被 要
        让 该 谁 过 还 这 这个 这些 这样 这种 那 那个 那些 都
        一個 與 為 於 什麼 從 他們 們 會 則 卻 嗎 因為 對 將 已經 並 我們 沒有 由於 著 給 雖然 讓 該
        誰 過 還 這 這個 這些
    """)

    def split(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        import rjieba

        for run in _RUNS.finditer(text):
            if run[1]:
                place = run.start()
                for word in rjieba.cut(run[1]):
                    yield place, (place := place + len(word))
            else:
                yield from map(re.Match.span, self.pattern.finditer(text, *run.span()))

    def lemma(self, word: str) -> str:
        return word

    def parts(self, lemma: str) -> tuple[str, ...]:
        import rjieba

        found = rjieba.cut_for_search(lemma) if len(lemma) > 2 and not lemma.isascii() else ()
        return tuple(part for part in found if part != lemma and len(part) > 1)

    def terms(self, word: str, lemma: str, parts: tuple[str, ...]) -> list[str]:
        """Single characters too: a query may be cut otherwise than the text was."""
        return [*super().terms(word, lemma, parts), *re.findall(f"[{HAN}]", word)]
