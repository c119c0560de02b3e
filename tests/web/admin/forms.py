"""Filling in the admin's forms as a browser without JavaScript would."""

from selectolax.lexbor import LexborHTMLParser


class Form:
    """The fields of the first form that matches, with the values that the page gave them."""

    def __init__(self, client, response, selector="form#editor"):
        self.client, self.response = client, response
        self.page = LexborHTMLParser(response.text)
        form = self.page.css_first(selector)
        self.action = form.attributes.get("action") or str(response.url)
        self.fields = {}
        for field in form.css("input[name], textarea[name], select[name]"):
            given = field.attributes
            if "form" not in given and (given.get("type") != "checkbox" or "checked" in given):
                self.fields[given["name"]] = _value(field).replace("\n", "\r\n")

    @classmethod
    def at(cls, client, path, selector="form#editor"):
        response = client.get(path)
        assert response.status_code == 200
        return cls(client, response, selector)

    def send(self, do="save", to="", headers=None, **typed):
        data = self.fields | {"do": do} | typed
        return self.client.post(self.action + to, data=data, headers=headers)

    def again(self, do="save", **typed):
        """The editor as it comes back."""
        response = self.send(do, **typed)
        if response.is_redirect:
            return Form.at(self.client, response.headers["location"])
        return Form(self.client, response)

    def text(self, selector):
        return " ".join(" ".join(node.text() for node in self.page.css(selector)).split())


def _value(field):
    if field.tag == "textarea":
        return field.text()
    if field.tag == "select":
        field = field.css_first("[selected]") or field.css_first("option")
    ticked = "on" if field.attributes.get("type") == "checkbox" else ""
    return field.attributes.get("value") or ticked
