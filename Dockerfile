FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/kindred \
    && /opt/kindred/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
COPY --from=build /opt/kindred /opt/kindred
RUN useradd --system kindred && install --directory --owner kindred --mode 700 /data
USER kindred
ENV BLOG_DATA=/data PATH=/opt/kindred/bin:$PATH
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
# A proxy reaches a container from one of these networks, and says which visitor it speaks for.
CMD ["blog", "serve", "--host", "0.0.0.0", "--proxy", "127.0.0.1", "--proxy", "10.0.0.0/8", \
    "--proxy", "172.16.0.0/12", "--proxy", "192.168.0.0/16"]
