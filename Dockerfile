ARG BASE=python:3.13-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/followup
WORKDIR /src
COPY requirements.txt .
RUN /opt/followup/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md rules.yaml ./
COPY bot bot
RUN /opt/followup/bin/pip install --no-cache-dir --no-deps .

FROM ${BASE}
RUN useradd --uid 10001 --user-group --create-home --home-dir /data followup
COPY --from=build /opt/followup /opt/followup
COPY rules.yaml /app/rules.yaml
ENV PATH=/opt/followup/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    HOST=0.0.0.0 \
    FOLLOWUP_CACHE=/data/cache \
    DATABASE_URL=sqlite:////data/followup.db
USER 10001
WORKDIR /app
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s CMD ["python", "-c", "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.environ.get('PORT') or 8080), timeout=4); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
STOPSIGNAL SIGTERM
ENTRYPOINT ["followup"]
CMD ["serve"]
