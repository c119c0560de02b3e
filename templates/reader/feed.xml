<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
  <id>{{ visit.absolute(path) }}</id>
  <title>{{ title }}</title>
  {% if subtitle %}
  <subtitle>{{ subtitle }}</subtitle>
  {% endif %}
  <updated>{{ updated | iso }}</updated>
  <link rel="self" type="application/atom+xml" href="{{ visit.absolute(path) }}"/>
  <link rel="alternate" type="text/html" href="{{ visit.absolute(page) }}"/>
  <author><name>{{ site.author or site.title }}</name></author>
  {% if site.favicon %}
  <icon>{{ visit.absolute(site.favicon) }}</icon>
  {% endif %}
  <generator>Kindred</generator>
  {% for entry, link, html in entries %}
  <entry{% if entry.lang %} xml:lang="{{ entry.lang }}"{% endif %}>
    {# Ghost's ids are no URIs. Readers would join one to the feed's address, but not to this base. #}
    <id{% if ":" not in entry.id %} xml:base="news:"{% endif %}>{{ entry.id }}</id>
    <title>{{ entry.title }}</title>
    <link rel="alternate" type="text/html" href="{{ link }}"/>
    {% if entry.published %}
    <published>{{ entry.published | iso }}</published>
    {% endif %}
    <updated>{{ entry.updated | iso }}</updated>
    {% if entry.author %}
    <author><name>{{ entry.author }}</name></author>
    {% endif %}
    {% for term in entry.terms %}
    <category term="{{ term }}"/>
    {% endfor %}
    {% if entry.summary %}
    <summary>{{ entry.summary }}</summary>
    {% endif %}
    <content type="html" xml:base="{{ link }}"><![CDATA[{{ html | safe }}]]></content>
  </entry>
  {% endfor %}
</feed>
