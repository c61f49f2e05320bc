"""The book's Latin text. A sentence that may open a paragraph starts with a drawable initial."""

from random import Random

RUBRICS = {
    "stag": "de natura cervi.",
    "bird": "de avibus celi.",
    "fish": "de piscibus maris.",
    "rose": "de rosa et spinis eius.",
    "castle": "de turri et castello.",
}
_CHAPTERS = {
    "stag": "cervus in silvis habitat et fontes querit. cornua eius omni vere renascuntur. "
    "canes audit et per montes fugit. flumina cum sociis transit.",
    "bird": "avis prima luce in ramo cantat. nidum inter folia ponit. "
    "pullos sub alis fovet. hieme trans mare volat et vere redit.",
    "fish": "piscis in aquis profundis tacet. squame eius ut argentum lucent. "
    "retia timet et sub saxis latet. contra flumen natare solet.",
    "rose": "rosa inter spinas nascitur. mane aperitur et vespere cadit. "
    "odor eius totum hortum implet. apes ad eam de longe veniunt.",
    "castle": "turris alta super montem stat. muri eius ventos non timent. "
    "custos tota nocte vigilat. porta peregrinis semper patet.",
}
_SAYINGS = (
    "omnis creatura suum locum habet.",
    "de his multa narrant antiqui.",
    "et qui diligenter querit similia inveniet.",
    "pictura docet quod littera tacet.",
    "tempus fugit sed liber manet.",
    "disce lector et memoriam serva.",
    "ecce quam varia sunt opera nature.",
    "oculus videt et cor intelligit.",
    "alia in terris vivunt et alia in undis.",
    "res parve sepe magna significant.",
    "color alius est sed forma eadem.",
    "estas flores dat et autumnus fructus.",
    "post noctem sol iterum surgit.",
    "ordo rerum in minimis apparet.",
)


def shuffle_sentences(rng: Random, motif: str | None) -> list[str]:
    """Return the chapter on `motif`, if it is given, followed by general sayings."""
    chapter = _CHAPTERS[motif].replace(". ", ".|").split("|") if motif else []
    opening, rest = chapter[:1], chapter[1:]
    return opening + rng.sample(rest, len(rest)) + rng.sample(_SAYINGS, len(_SAYINGS))
