use axum::{
    Json,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use shared::{
    api::{ConfigEdit, Edit},
    validate::{FieldError, parse_strictly},
};

use super::{
    App,
    extract::{Body, SaveTarget},
    problem::ApiError,
};
use crate::usecases::{Error, Saved};

type Reply = Result<Response, ApiError>;

pub async fn config(State(app): State<App>, target: SaveTarget, Body(body): Body) -> Reply {
    save(app, target, ConfigEdit::parse(&body).map(Edit::Config)).await
}

pub async fn inheritance(State(app): State<App>, target: SaveTarget, Body(body): Body) -> Reply {
    save(app, target, parse_strictly(&body).map(Edit::Inheritance)).await
}

pub async fn updates(State(app): State<App>, target: SaveTarget, Body(body): Body) -> Reply {
    save(app, target, parse_strictly(&body).map(Edit::Updates)).await
}

async fn save(app: App, target: SaveTarget, edit: Result<Edit, Vec<FieldError>>) -> Reply {
    let Saved { report, etag } = app.berth.save(target.with(edit.map_err(Error::Invalid)?)).await?;
    Ok(([(header::ETAG, etag)], Json(report)).into_response())
}
