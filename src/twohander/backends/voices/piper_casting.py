"""Voices of rhasspy/piper-voices for each language, in casting order."""

import re

from twohander.core.languages import language_of

# A name without a quality is the medium one. Where there are both, men and women alternate.
CASTING = {
    "ar": "ar_JO-kareem",
    "bg": "bg_BG-dimitar",
    "ca": "ca_ES-upc_pau-x_low ca_ES-upc_ona",
    "cs": "cs_CZ-jirka cs_CZ-kasandra",
    "cy": "cy_GB-gwryw_gogleddol cy_GB-bu_tts",
    "da": "da_DK-talesyntese",
    "de": "de_DE-thorsten de_DE-kerstin-low de_DE-karlsson-low de_DE-ramona-low de_DE-pavoque-low",
    "el": "el_GR-rapunzelina el_GR-joy",
    "en": "en_US-john en_US-ljspeech en_US-bryce en_US-kristin en_GB-cori-high en_US-norman"
    " en_GB-alba en_US-joe en_US-kathleen-low en_GB-northern_english_male",
    "es": "es_ES-davefx es_ES-sharvard#F es_MX-ald es_AR-daniela-high es_ES-sharvard#M",
    "eu": "eu_ES-antton eu_ES-maider",
    "fa": "fa_IR-amir fa_IR-ganji fa_IR-gyro",
    "fi": "fi_FI-harri",
    "fr": "fr_FR-tom fr_FR-siwis fr_FR-upmc#pierre fr_FR-upmc#jessica fr_FR-gilles-low",
    "hi": "hi_IN-pratham hi_IN-priyamvada hi_IN-rohan",
    "hu": "hu_HU-imre hu_HU-anna hu_HU-berta",
    "id": "id_ID-news_tts",
    "is": "is_IS-bui is_IS-salka is_IS-steinn is_IS-ugla",
    "it": "it_IT-riccardo-x_low it_IT-paola it_IT-serena",
    "ja": "ja_JP-hi_fi_captain#1 ja_JP-hi_fi_captain#0",
    "ko": "ko_KR-kss",
    "ml": "ml_IN-arjun ml_IN-meera",
    "nl": "nl_NL-pim nl_BE-nathalie nl_NL-ronnie nl_BE-rdh",
    "no": "no_NO-talesyntese no_NO-nvcc",
    "pl": "pl_PL-darkman pl_PL-gosia pl_PL-mc_speech",
    "pt": "pt_BR-faber pt_BR-cadu pt_BR-jeff pt_PT-tugão",
    "ro": "ro_RO-mihai",
    "ru": "ru_RU-dmitri ru_RU-irina ru_RU-denis ru_RU-ruslan",
    "sk": "sk_SK-lili",
    "sv": "sv_SE-nst sv_SE-lisa sv_SE-alma",
    "sw": "sw_CD-lanfrica",
    "te": "te_IN-venkatesh te_IN-maya te_IN-padmavathi",
    "tr": "tr_TR-dfki",
    "uk": "uk_UA-mykyta-high uk_UA-lada uk_UA-oleksa-high uk_UA-tetiana-high",
    "ur": "ur_PK-fasih ur_PK-aegis_female",
    "vi": "vi_VN-vais1000 vi_VN-25hours_single-low",
    "zh": "zh_CN-huayan",
}


def suggestions(language: str) -> tuple[str, ...]:
    names = CASTING.get(language_of(language), "").split()
    return tuple(re.sub(r"^(\w+-\w+)(?=#|$)", r"\1-medium", name) for name in names)
