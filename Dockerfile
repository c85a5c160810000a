# docker build --build-arg BERTH_COMMIT="$(git rev-parse --short=10 HEAD)" .
FROM mambaorg/micromamba:2.3.3 AS build
USER root
WORKDIR /src
RUN micromamba install --yes --name base --channel conda-forge make

# This layer changes only with the toolchain.
COPY Makefile ./
COPY toolchain toolchain
RUN micromamba run --name base make .toolchain/compiler/.ready .toolchain/image/.ready

COPY . .
ARG BERTH_COMMIT
ENV CARGO_HOME=/cargo
# The mounts keep the dependencies, downloaded and compiled, from one build to the next.
RUN --mount=type=cache,target=/cargo --mount=type=cache,target=/src/target \
    touch .toolchain/*/.ready && micromamba run --name base make image-root && cp -r target/image-root /image-root

FROM scratch
COPY --from=build /image-root/ /
USER 65532:65532
EXPOSE 9000
ENTRYPOINT ["/berth"]
CMD ["serve", "--auth=token", "--listen=0.0.0.0:9000"]
