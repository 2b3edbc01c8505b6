"""Made-up paragraphs whose senses are known: a word among others drawn from one subject."""

import random

SUBJECTS = {
    "en": (
        "apple",
        "fruit orchard pears cider harvest blossom juice trees peel pie seeds ripe cherries plums",
        "computer software laptop iphone microsoft shares devices keyboard processor google",
        "label records beatles album singles studio band vinyl lennon songs guitarist",
        "the and with of some",
    ),
    "de": (
        "Bank",
        "Kredit Zinsen Konto Geld Darlehen Kunden Filiale Aktien Sparer Überweisung Gebühren",
        "Park Holz Schatten Bäume Rasen Teich Lehne Spaziergang Sonne Tauben Garten",
        "",
        "die und mit der im",
    ),
    "hr": (
        "list",
        "stablo grana jesen vjetar šuma hrast cvijet korijen proljeće krošnja biljka",
        "novine urednik članak tiskara novinar naklada čitatelj vijest izdanje oglas redakcija",
        "",
        "i u na je za",
    ),
    "ar": (
        "عين",
        "طبيب نظر جفن دموع شبكية عدسة بصر جراحة نظارة قرنية رموش",
        "ماء واحة جبل نخيل صحراء قرية نهر صخور بئر وادي زراعة",
        "",
        "في من على إلى عن",
    ),
    "zh": (
        "苹果",
        "水果 果园 香蕉 果汁 种植 农民 维生素 丰收 葡萄 营养 果树",
        "手机 电脑 软件 股票 芯片 发布 微软 屏幕 系统 用户 科技",
        "",
        "的 和 在 是 与",
    ),
}


def paragraphs(*sizes, language="en", seed=0):
    """The texts, shuffled, and the subject of each."""
    word, *subjects, joiners = SUBJECTS[language]
    draw, pairs = random.Random(seed), []
    for number, size in enumerate(sizes):
        for _ in range(size):
            words = [*draw.sample(subjects[number].split(), 5), word]
            draw.shuffle(words)
            text = " ".join(f"{draw.choice(joiners.split())} {word}" for word in words) + "."
            pairs.append((text.replace(" ", "") if language == "zh" else text, number))
    draw.shuffle(pairs)
    return [text for text, _ in pairs], [number for _, number in pairs]


def periods(language="en"):
    """Records of two years. The word moves to its second subject, and "quince" stays put."""
    word, records = SUBJECTS[language][0], []
    for year, sizes in ((1990, (36, 4)), (2020, (10, 30))):
        stable = paragraphs(20, 20, language=language, seed=year + 1)[0]
        texts = paragraphs(*sizes, language=language, seed=year)[0]
        for text in [*texts, *(text.replace(word, "quince") for text in stable)]:
            records.append({"id": f"d{len(records)}", "text": text, "year": year, "kind": "note"})
    return records
