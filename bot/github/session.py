"""The HTTP session for all calls to one API."""

from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL


def open_session(api_url: str) -> aiohttp.ClientSession:
    """It goes through `HTTPS_PROXY`, unless `NO_PROXY` names the API's host.

    aiohttp's `trust_env` would also take a login from `.netrc`, which clashes with our token.
    """
    url = URL(api_url)
    proxy = None if proxy_bypass(url.host_port_subcomponent or "") else getproxies().get(url.scheme)
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    return aiohttp.ClientSession(proxy=proxy, cookie_jar=aiohttp.DummyCookieJar())
