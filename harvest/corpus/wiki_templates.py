"""The text of the templates that are part of a sentence: dates, numbers, units, names and punctuation.

Any other template (an infobox, a citation, a pronunciation) gives nothing, unless it wraps a name in bold.
"""

import calendar
import re
from collections.abc import Callable

Arguments = dict[str, str]

LONGEST_CALL = 5000

_FIXED = {
    **dict.fromkeys(("snd", "spnd", "sndash", "spaced ndash", "spaced en dash", "dash"), " – "),
    **dict.fromkeys(("ndash", "en dash", "--", "endash"), "–"),
    **dict.fromkeys(("mdash", "em dash", "mdashb", "emdash"), "—"),
    **dict.fromkeys(("nbsp", "spaces", "space", "thinsp", "sp"), " "),
    **dict.fromkeys(("·", "dot", "middot", "•", "bull"), ", "),
    **{"'": "&#39;", "'s": "&#39;s", "' \"": '&#39;"', "\" '": '"&#39;', '-"': '"', "=": "&#61;", "!": "&#124;"},
    **{"nbhyph": "-", "okina": "ʻ", "times": "×", "deg": "°", "minus": "−", "co2": "CO2"},
}
# {1} is the first argument. A template whose form uses an argument that is absent gives the rest of the form.
_FORMS = {
    name: form
    for form, names in {
        "{1}": "oldstyledateny,nowrap,nobr,no wrap,small,"
        "smaller,big,large,nobold,noitalic,em,strong,sc,smallcaps,small caps,abbr,"
        "tooltip,linktext,vanchor,ill,illm,interlanguage link,interlanguage link multi,formatnum,nts,number,"
        "nobreak,flag,flagcountry,flagu,flaglink,noflag,avoid wrap,keep together,visible anchor,nastaliq,"
        "birth date text,death date text,start date text,format price,formatprice,math,mvar,var,sub,sup,"
        "marriage,not a typo,typo,as written,text,notatypo,nowraplinks,longitem,italic,bold,b,i,u,underline,"
        "dfn,mark,abbrlink,link-interwiki,ruby,kanji,lang1,unicode,polytonic,iast,hebrew,script/hebrew,"
        "city,stn,station,rws,metro,proper name,keypress,birth-date,death-date,"
        "birth-date and age,death-date and age,start-date,end-date,birth year,birth year and age,death year,"
        "death year and age,ordinal,w,angbr,quote,blockquote,cquote,railgauge,track gauge,script/arabic",
        "{2}": "lang,langx,langnf,langr,rtl-lang,script,native name,color,font color,sort,wikt-lang",
        "{1}{2}{3}{4}{5}{6}": "shy,soft hyphen",
        "{1}, {2}": "city-state,city-region",
        "German submarine {1}": "gs",
        "SM {1}": "smu",
        "{1} {2}": "sortname,currency,ship,warship,mp,mpl",
        "née {1}": "nee,née",
        "né {1}": "ne,né",
        "a {1}": "a or an",
        "born {1}": "born in,b.",
        "died {1}": "died in,d.",
        "{1}-class {2}": "sclass,sclass2,sclass-,sclass2-",
        "c. {1}": "circa,c.,c,ca",
        "fl. {1}": "floruit,fl.,fl",
        "r. {1}–{2}": "reign,r.",
        "US${1}": "us$,usd",
        "£{1}": "gbp",
        "€{1}": "euro,eur",
        "₹{1}": "inr",
        "A${1}": "a$,aud",
        "{1} BCE": "bce",
        "{1} CE": "ce",
        "{1} BC": "bc",
        "AD {1}": "ad",
    }.items()
    for name in names.split(",")
}
_SHIP_PREFIXES = (
    "uss usns uscgc usat hms hmas hmcs hmnzs hmis hmy hmt ss rms mv ms ps rv rfa sms ins ara hnlms hswms hnoms "
    "hdms hmsas js orp usrc usc uscs noaas tss cfav ccgs kd nrp hsc my sy sas pns bns tcg roks "
    "hmhs hmat hmsm sv ts usav usahs"
)
_FORMS |= {prefix: f"{prefix.upper()} {{1}}" for prefix in _SHIP_PREFIXES.split()}
_UNITS = {
    **{"km2": "km²", "m2": "m²", "m3": "m³", "sqmi": "sq mi", "sqft": "sq ft", "sqkm": "km²", "cuft": "cu ft"},
    **{"C": "°C", "F": "°F", "acre": "acres", "e6acre": "million acres", "e6km2": "million km²"},
}
_RANGES = {"-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ", "or": " or "}
_RANGES |= {"x": " × ", "×": " × ", "by": " by ", "+/-": " ± "}
_ARGUMENT = re.compile(r"\|((?:\[\[[^\[\]]*+\]\]|[^|])*+)")
_BOLD_NAME = re.compile(r"\A[^|=]*+(?:\|[\w-]{2,8})?\|('''[^|=\n]++)")  # whatever wraps the article's own name
_NAMED = re.compile(r"([\w -]++)=(.*)", re.DOTALL)
_PLACEHOLDER = re.compile(r"\{(\d)\}")
_ISO_DATE = re.compile(r"(\d{1,4})-(\d\d?)-(\d\d?)")
_NUMBER = re.compile(r"[-−+]?[\d.,/+]+")


def render_template(call: str, title: str) -> str:
    """The text of one template, given what is between its braces with inner templates already rendered."""
    name = call.partition("|")[0].strip().lower().replace("_", " ").removeprefix("template:")
    if name.startswith("formatnum:"):
        name, call = "formatnum", call.replace(":", "|", 1)
    elif name.startswith("lang-"):
        name = "nowrap"
    elif name in ("pagename", "basepagename"):
        return title
    if name in _FIXED:
        return _FIXED[name]
    if len(call) > LONGEST_CALL:
        return ""
    if name not in _FORMS and name not in _RENDERERS:
        return "".join(_BOLD_NAME.findall(call))
    arguments = _arguments(call)
    if name in _RENDERERS:
        return _RENDERERS[name](arguments).strip()
    if shown := arguments.get("lt") or arguments.get("text"):
        return shown
    return _PLACEHOLDER.sub(lambda number: arguments.get(number[1], ""), _FORMS[name]).strip()


def _arguments(call: str) -> Arguments:
    arguments = {}
    count = 0
    for argument in _ARGUMENT.findall(call):
        if named := _NAMED.match(argument.lstrip()):
            arguments[named[1].strip()] = named[2].strip()
        else:
            count += 1
            arguments[str(count)] = argument.strip()
    return arguments


def _positional(arguments: Arguments) -> list[str]:
    return [value for key, value in arguments.items() if key.isdigit() and value]


def _date(arguments: Arguments) -> str:
    """Year, month and day, as "27 January 1756"; a date in one argument stays as it is unless it is ISO."""
    year, month, day = (arguments.get(key, "") for key in "123")
    if iso := _ISO_DATE.fullmatch(year):
        year, month, day = iso.groups()
    if not year.isdecimal():
        return year
    if month.isdecimal():
        month = calendar.month_name[int(month)] if len(month) <= 2 and int(month) <= 12 else ""
    return " ".join(filter(None, (day.lstrip("0") if month else "", month, year)))


def _as_of(arguments: Arguments) -> str:
    words = "" if arguments.get("bare") else "since" if arguments.get("since") else "as of"
    return arguments.get("alt") or f"{words if arguments.get('lc') else words.capitalize()} {_date(arguments)}"


def _quantity(arguments: Arguments) -> str:
    """The amount as given, without its conversion: {{convert|5|to|8|km|mi}} is "5 to 8 km"."""
    parts = _positional(arguments)
    text = ""
    while len(parts) > 1 and _NUMBER.fullmatch(parts[0]):
        amount, word, *parts = parts
        text += amount + (_RANGES.get(word) or f" {_UNITS.get(word, word)} ")
    return text or "".join(parts[:1])


def _value(arguments: Arguments) -> str:
    power = f"×10^{arguments['e']}" if "e" in arguments else ""
    return f"{arguments.get('1', '')}{power} {arguments.get('u') or arguments.get('ul', '')}"


def _fraction(arguments: Arguments) -> str:
    parts = _positional(arguments)
    return " ".join(parts[:-2]) + " " + "/".join(["1", *parts][-2:])


def _japanese_name(*order: str) -> Callable[[Arguments], str]:
    """The name, and in brackets what follows its other spellings: that is where the dates of a life stand."""

    def render(arguments: Arguments) -> str:
        extra, after = _first_of("4", "extra")(arguments), _first_of("5", "extra2")(arguments)
        return " ".join(filter(None, (_first_of(*order)(arguments), extra and f"({extra})", after)))

    return render


def _old_style_date(arguments: Arguments) -> str:
    """{{OldStyleDate|9 March|1890|25 February}} is the new-style day and its year."""
    return " ".join(_positional(arguments)[:2])


def _first_of(*keys: str) -> Callable[[Arguments], str]:
    return lambda arguments: next(filter(None, map(arguments.get, keys)), "")


_RENDERERS: dict[str, Callable[[Arguments], str]] = {
    name: renderer
    for names, renderer in {
        "birth date,birth date and age,birthdate,birthdate and age,bda,dob,death date,death date and age,deathdate,"
        "dda,start date,start date and age,end date,film date,date,dts,format date": _date,
        "as of,asof": _as_of,
        "convert,cvt": _quantity,
        "val": _value,
        "frac,sfrac,fraction": _fraction,
        "chem,chem2,sic": lambda arguments: "".join(_positional(arguments)),
        "hlist": lambda arguments: ", ".join(_positional(arguments)),
        "transl,transliteration,tlit": _first_of("3", "2"),
        "nihongo,nihongo2,nihongo foot,nihongo krt,nihongo4,nihongo title": _japanese_name("1", "3", "2"),
        "nihongo3": _japanese_name("3", "1", "2"),
        "oldstyledate,oldstyledatedy,old style date": _old_style_date,
        "zh,chinese": _first_of("p", "c", "s", "t", "1"),
        "korean": _first_of("rr", "hangul", "1"),
    }.items()
    for name in names.split(",")
}
