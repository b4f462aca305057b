"""Moving a letter's styles onto its elements, since Gmail's mobile web, GMX and others drop `<style>`."""

import re
from functools import lru_cache

import css_inline

# A `<link>` is kept as it is, so that nothing is ever fetched.
_INLINER = css_inline.CSSInliner(keep_uninlined_css="used", link_tags="keep", minify_css=True)
_STYLE = re.compile(r"<style\b.*?</style>", re.DOTALL)
_MEDIA_RULE = re.compile(r"@media[^{]*+\{(?:[^{}]*+\{[^{}]*+\})*+")
_DECLARATION = re.compile(r"""(?<=[{;])\s*+[\w-]++\s*+:(?:"[^"]*+"|'[^']*+'|\([^)]*+\)|[^;{}!])++(?=[;}])""")


def inlined(page: str) -> str:
    """Only what no element can hold, such as the rules for dark mode, stays in `<style>`."""
    try:
        page = _INLINER.inline(page)
    except css_inline.InlineError:  # A browser skips what it cannot read in an owner's styles, and uses the rest.
        return page
    return _STYLE.sub(lambda found: _insisting(found[0]), page)


@lru_cache(maxsize=64)
def _insisting(style: str) -> str:
    """A rule for dark mode or a narrow screen beats an element's own style only if it is `!important`."""
    return _MEDIA_RULE.sub(lambda rule: _DECLARATION.sub(r"\g<0>!important", rule[0]), style)
