FROM python:3.12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
COPY . /source
RUN python -m venv /opt/plyhall \
    && /opt/plyhall/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.12-slim
COPY --from=build /opt/plyhall /opt/plyhall
RUN useradd --create-home plyhall && install -d -o plyhall /data
USER plyhall
WORKDIR /data
ENV PATH=/opt/plyhall/bin:$PATH PLYHALL_CONFIG=/data/config
EXPOSE 8765
ENTRYPOINT ["plyhall"]
CMD ["serve", "--host", "0.0.0.0"]
