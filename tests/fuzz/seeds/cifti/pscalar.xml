<CIFTI Version="2"><Matrix>
<MatrixIndicesMap AppliesToMatrixDimension="0" IndicesMapToDataType="CIFTI_INDEX_TYPE_SCALARS">
<NamedMap><MapName>m</MapName></NamedMap></MatrixIndicesMap>
<MatrixIndicesMap AppliesToMatrixDimension="1" IndicesMapToDataType="CIFTI_INDEX_TYPE_PARCELS">
<Parcel Name="a"/><Parcel Name="b"/><Parcel Name="c"/></MatrixIndicesMap>
</Matrix></CIFTI>
