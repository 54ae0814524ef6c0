openapi: 3.0.3
info: {title: fieldbook, version: '1.0', description: Arable and dairy ops.}
paths:
  /clamps/{id}/open:
    post:
      summary: open silage clamp and set feed-out rate
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                face_width_m: {type: number}
      responses:
        '200': {description: OK}
  /cows/{tag}/foster:
    post:
      summary: pair orphan calf with nurse cow
      parameters:
      - name: tag
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                calf_tag: {type: string}
      responses:
        '200': {description: OK}
  /hours:
    post:
      summary: log worker hours
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                worker: {type: string}
                date: {type: string}
                hours: {type: number}
      responses:
        '200': {description: OK}
  /imagery:
    get:
      summary: satellite scenes for an area
      parameters:
      - name: bbox
        in: query
        schema: {type: string}
      - name: max_cloud
        in: query
        schema: {type: integer}
      responses:
        '200': {description: OK}
  /machines/{id}/pos:
    get:
      summary: last gps position of vehicle
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /paddocks/wedge:
    post:
      summary: reorder grazing round from plate meter walk
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                covers:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /po:
    post:
      summary: raise purchase order
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                supplier: {type: string}
                lines:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /prices/{commodity}:
    get:
      summary: latest futures price
      parameters:
      - name: commodity
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /slurry/swap:
    post:
      summary: agree muck-for-straw swap with neighbour
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                neighbour: {type: string}
                tonnes: {type: number}
                bales: {type: integer}
      responses:
        '200': {description: OK}
  /stock:
    get:
      summary: stock on hand
      parameters:
      - name: sku
        in: query
        schema: {type: string}
      - name: store
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
  /tank/withhold:
    get:
      summary: cows to keep out of the bulk tank this milking
      responses:
        '200': {description: OK}
  /wx/forecast:
    get:
      summary: 7 day weather
      parameters:
      - name: lat
        in: query
        schema: {type: number}
      - name: lon
        in: query
        schema: {type: number}
      responses:
        '200': {description: OK}
  /wx/rain:
    get:
      summary: past rainfall
      parameters:
      - name: lat
        in: query
        schema: {type: number}
      - name: lon
        in: query
        schema: {type: number}
      - name: from
        in: query
        schema: {type: string}
      - name: to
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
