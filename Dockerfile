# The compiler stays in the final image, since users' games are compiled when they are first played.
FROM python:3.12-slim AS base
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
COPY . /source
RUN python -m venv /opt/plyhall \
    && /opt/plyhall/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM base
COPY --from=build /opt/plyhall /opt/plyhall
RUN useradd --create-home --uid 1000 plyhall && install -d -o plyhall /data
USER plyhall
WORKDIR /data
ENV PATH=/opt/plyhall/bin:$PATH PLYHALL_CONFIG=/data/config PLYHALL_CACHE=/data/cache
EXPOSE 8765
ENTRYPOINT ["plyhall"]
CMD ["serve", "--host", "0.0.0.0"]
