# Two images: `moot` (the default) runs any service, and `model` adds the weights of a language model.

FROM python:3.14.8-slim-trixie AS base
# llama.cpp needs OpenMP. tini reaps what Moot's child processes leave behind.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 tini && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/moot moot


FROM base AS build
WORKDIR /opt/build
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 VIRTUAL_ENV=/opt/moot/venv HF_HOME=/opt/moot/hub
COPY pyproject.toml requirements.txt ./
RUN python -m venv tools && tools/bin/pip install -q -c requirements.txt uv
# Only Chroma's distributed server uses the Kubernetes client, which is over 100 MB.
RUN tools/bin/uv venv --python python /opt/moot/venv \
    && tools/bin/uv pip install -c requirements.txt -r pyproject.toml \
    && tools/bin/uv pip uninstall kubernetes
COPY . ./
RUN tools/bin/uv pip install --no-deps .
RUN /opt/moot/venv/bin/python -c 'from moot_runtime import embeddings; embeddings.prepare()' \
    && rm -rf /opt/moot/hub/xet && chmod -R a+rX /opt/moot/hub


FROM build AS weights
ARG MODEL=HuggingFaceTB/SmolLM2-1.7B-Instruct
ENV HF_HOME=/opt/cache/hub XDG_CACHE_HOME=/opt/cache
RUN --mount=type=cache,target=/opt/cache \
    file=$(/opt/moot/venv/bin/python -c \
        'import sys; from moot_runtime.local.weights import prepare; print(prepare(sys.argv[1]))' "$MODEL") \
    && install -m 644 "$file" /opt/model.gguf


FROM base AS service
COPY --from=build /opt/moot /opt/moot
ENV PATH=/opt/moot/venv/bin:$PATH HF_HOME=/opt/moot/hub HF_HUB_OFFLINE=1 MOOT_DATA_DIR=/var/lib/moot
USER 10001:10001
WORKDIR /var/lib/moot
EXPOSE 8000
ENTRYPOINT ["tini", "--", "moot"]


FROM service AS model
COPY --link --from=weights /opt/model.gguf /opt/model.gguf
CMD ["model", "/opt/model.gguf", "--host", "0.0.0.0", "--port", "8000"]


FROM service AS moot
CMD ["--help"]
