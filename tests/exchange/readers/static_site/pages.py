def post(header="", body="Text", title="Rye", date="2021-03-25"):
    return f'---\ntitle: "{title}"\ndate: {date}\n{header}\n---\n{body}'
