"""Someone whose browser runs no JavaScript: they follow links and send the forms they find."""

from urllib.parse import urldefrag, urljoin

import httpx
from lxml import html

from bidloom import sample
from tests.support.server import APPROVE_KEY, SUBMIT_KEY

RFP = sample.FOLDER / "rfp.md"
KEY = {"submit": SUBMIT_KEY, "approve": APPROVE_KEY}


class Seen:
    def __init__(self, visitor, response):
        assert response.headers["content-type"].startswith("text/html"), response.text
        self.visitor = visitor
        self.response = response
        self.status = response.status_code
        self.path = response.url.path
        self.tree = html.fromstring(response.text)
        self.text = " ".join(self.tree.text_content().split())

    def texts(self, xpath):
        return [" ".join(each.text_content().split()) for each in self.tree.xpath(xpath)]

    def links(self):
        addresses = (urljoin(str(self.response.url), a) for a in self.tree.xpath("//a/@href"))
        return {urldefrag(address).url for address in addresses}

    def follow(self, words):
        link = self.tree.xpath("//a[contains(., $words)]", words=words)[0]
        return self.visitor.open(urljoin(str(self.response.url), link.get("href")))

    def press(self, words, files=None, **typed):
        button = self.tree.xpath("//button[contains(., $words)]", words=words)[0]
        form = next(button.iterancestors("form"))
        fields = dict(form.form_values())
        assert typed.keys() <= set(form.inputs.keys())
        if button.get("name"):
            fields[button.get("name")] = button.get("value")
        return self.visitor.post(form.action, fields | typed, files=files)

    def value(self, name):
        return self.tree.xpath("//*[@id=$name]", name=name)[0].value.removeprefix("\n")


class Visitor:
    def __init__(self, url):
        self.client = httpx.Client(base_url=url, follow_redirects=True, timeout=60, verify=False)

    @property
    def cookie(self):
        return self.client.cookies["bidloom"]

    def open(self, address):
        return Seen(self, self.client.get(address))

    def post(self, address, fields, **options):
        return Seen(self, self.client.post(address, data=fields, **options))

    def sign_in(self, role, name=""):
        page = self.open("/sign-in")
        return page.press(page.texts("//main//button")[0], key=KEY[role], name=name)
