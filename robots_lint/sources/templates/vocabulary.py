"""The filters, functions, methods, attributes and tests that each language has, as far as the reader knows them.

An entry is `name:model`, or just `name` where the model is called the same. A model is a method of `Functions`, one
that `CallEvaluator` handles itself, or one of the two below. A name that is not listed makes a template undecided.
"""

from robots_lint.sources.templates.dialects import (
    BLADE,
    DJANGO,
    EJS,
    GO,
    JINJA,
    LIQUID,
    NUNJUCKS,
    RUBY,
    TWIG,
    Dialect,
)

# The forms in which a name is used. Each is also an `Expr.op`.
FILTER = "filter"
FUNCTION = "function"
METHOD = "method"
ATTRIBUTE = "attribute"
TEST = "test"

PURE = "pure"  # it changes nothing, and its value is not modelled; as `pure_2`, it takes two operands
OUTSIDE = "outside"  # the same, and its value comes from outside the template, as a route's URL does


def _table(modelled: str = "", *, pure: str = "", outside: str = "") -> dict[str, str]:
    table = dict.fromkeys(pure.split(), PURE) | dict.fromkeys(outside.split(), OUTSIDE)
    for entry in modelled.split():
        name, _, model = entry.partition(":")
        table[name] = model or name
    return table


_JINJA_FILTERS = "lower upper replace join length first last string:same safe default d:default"
_SCRIPT_METHODS = _table(
    "toLowerCase:lower toUpperCase:upper trim includes:contains startsWith:starts_with endsWith:ends_with "
    "split join concat toString:same",
    pure="replace replaceAll slice substring indexOf trimEnd trimStart",
)
_RUBY_METHODS = _table(
    "downcase:lower upcase:upper strip:trim to_s:same freeze:same html_safe:same size:length length count first last "
    "include?:contains start_with?:starts_with end_with?:ends_with split join",
    pure="chomp delete_suffix delete_prefix sub gsub presence to_i",
)
# Eleventy, its RSS plugin and its documentation's examples add these to every language.
_ELEVENTY_FILTERS = "absoluteUrl htmlBaseUrl toAbsoluteUrl inputPathToUrl dateToRfc3339 dateToRfc822"

_NAMES: dict[Dialect, dict[str, dict[str, str]]] = {
    JINJA: {
        FILTER: _table(
            f"{_JINJA_FILTERS} trim:strip count:length bool:flag ternary mandatory:same",
            pure="capitalize e escape format int list map reject rejectattr reverse select selectattr sort striptags "
            "title unique urlencode dictsort dict2items regex_replace urlsplit",
            outside="comment url",
        ),
        FUNCTION: _table(outside="url_for url static get_url lookup now"),
        METHOD: _table(
            "lower upper strip startswith:starts_with endswith:ends_with split replace",
            pure="format lstrip rstrip removeprefix removesuffix",
        ),
        TEST: _table("defined undefined none", pure="string number iterable mapping sequence true false"),
    },
    DJANGO: {
        FILTER: _table(
            "lower upper length first last join:join_with default safe",
            pure="add capfirst cut date default_if_none escape iriencode slice slugify striptags title urlencode yesno",
        ),
        ATTRIBUTE: _table("lower upper strip:trim"),
        TEST: _table("None:none", pure="True False"),
    },
    TWIG: {
        FILTER: _table(
            "lower upper trim:strip length first last join split merge raw:safe default",
            pure="capitalize date e escape format keys replace reverse slice sort striptags title url_encode",
        ),
        FUNCTION: _table(
            "getenv:variable", outside="url path absolute_url asset siteUrl alias date config shopware"
        ),
        METHOD: {"starts with": "starts_with", "ends with": "ends_with"},
        TEST: _table("defined null:none none empty", pure="iterable even odd"),
    },
    NUNJUCKS: {
        FILTER: _table(
            f"{_JINJA_FILTERS} trim url:path",
            pure="capitalize dictsort e escape int list reverse sort striptags title urlencode slug slugify",
            outside=_ELEVENTY_FILTERS,
        ),
        METHOD: _SCRIPT_METHODS,
        ATTRIBUTE: _table("length"),
        TEST: _table("defined undefined null:none", pure="string number iterable mapping truthy falsy"),
    },
    LIQUID: {
        FILTER: _table(
            "downcase:lower upcase:upper strip:trim append prepend concat replace split join size:length first last "
            "default absolute_url:address relative_url:path url:path",
            pure="capitalize compact date_to_rfc822 date_to_string date_to_xmlschema escape lstrip map minus plus "
            "remove remove_first replace_first reverse rstrip slice slugify sort strip_html strip_newlines uniq "
            "uri_escape url_encode where where_exp xml_escape",
            outside=f"date {_ELEVENTY_FILTERS}",
        ),
        ATTRIBUTE: _table("size:length first last"),
        TEST: _table("empty blank"),
    },
    GO: {
        FUNCTION: _table(
            "lower strings.ToLower:lower upper strings.ToUpper:upper trim:trim_characters strings.Trim:trim_characters "
            "strings.TrimSpace:trim strings.TrimSuffix:trim_suffix strings.TrimPrefix:trim_prefix append:push "
            "print printf replace split delimit:join_with len:length gt:greater lt:less default string:same "
            "hasPrefix:starts_with strings.HasPrefix:starts_with hasSuffix:ends_with strings.HasSuffix:ends_with "
            "strings.Contains:substring safeHTML:same safeURL:same getenv:variable os.Getenv:variable "
            "absURL:address absLangURL:address urls.AbsURL:address relURL:path relLangURL:path urls.RelURL:path "
            "markdownify:pure_1 plainify:pure_1 htmlEscape:pure_1 htmlUnescape:pure_1 humanize:pure_1 "
            "chomp:pure_1 title:pure_1 uniq:pure_1 urlize:pure_1 urls.Parse:pure_1 after:pure_2 dateFormat:pure_2 "
            "first:pure_2 intersect:pure_2 isset:pure_2 last:pure_2 strings.TrimLeft:pure_2 strings.TrimRight:pure_2 "
            "time.Format:pure_2 union:pure_2",
            pure="add findRE ge index le path.Join replaceRE sort sub urls.JoinPath where",
            outside="fileExists os.FileExists",
        )
    },
    RUBY: {
        FUNCTION: _table("raw:same", outside="url_for"),
        METHOD: _RUBY_METHODS,
        ATTRIBUTE: _RUBY_METHODS,
    },
    EJS: {
        FUNCTION: _table(pure="encodeURI", outside="URL url_for full_url_for"),
        METHOD: _SCRIPT_METHODS,
        ATTRIBUTE: _table("length"),
    },
    BLADE: {
        FUNCTION: _table(
            "strtolower:lower strtoupper:upper trim:strip count str_contains:substring str_starts_with:starts_with "
            "str_ends_with:ends_with in_array isset empty env:variable config:variable",
            pure="rtrim ltrim str_replace implode explode parse_url",
            outside="app url secure_url route asset request now date",
        )
    },
}

# What Hugo's objects have, by the key of their unknown value. It has removed others, such as `.Site.IsServer`.
_HUGO_FIELDS = {
    "": "Site Sites Page Pages RegularPages Data Params Param Title Permalink RelPermalink Kind IsHome Lang Language "
    "Date Lastmod Sitemap GetPage OutputFormats",
    ".site": "AllPages BaseURL BuildDrafts Config Copyright Data GetPage Home Language LanguageCode LanguagePrefix "
    "Languages Lastmod MainSections Menus Pages Param Params RegularPages Sections Sites Taxonomies Title",
    ".site.baseurl": "",
    ".hugo": "BuildDate CommitHash Data Environment Generator IsDevelopment IsExtended IsMultihost IsMultilingual "
    "IsProduction IsServer Sites Version WorkingDir",
}
HUGO_OBJECTS = ("site", "hugo", "page", "now")


def model_of(dialect: Dialect, form: str, name: str) -> str | None:
    if dialect is RUBY and form == FUNCTION and name.endswith(("_url", "_path")):
        return OUTSIDE
    return _NAMES[dialect].get(form, {}).get(name)


def hugo_has_field(owner_key: str, name: str) -> bool:
    if owner_key.startswith((".site.params", ".site.data")):
        return True
    fields = _HUGO_FIELDS.get(".site" if owner_key.endswith(".site") else owner_key)
    if fields is None:
        return name not in ("Scratch", "Store", "RSSLink", "Hugo")
    return name in fields.split()
