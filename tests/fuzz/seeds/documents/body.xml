<w:p><w:pPr/><w:r><w:t xml:space="preserve">The do</w:t></w:r><w:proofErr/><w:r><w:rPr><w:b/></w:rPr><w:t>or</w:t><w:noBreakHyphen/><w:t> is </w:t></w:r>
<w:hyperlink><w:r><w:rPr><w:u/></w:rPr><w:t>open &amp; wide</w:t></w:r></w:hyperlink><w:r><w:footnoteReference/><w:tab/><w:t>See</w:t></w:r>
<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>HYPERLINK a</w:instrText><w:fldChar w:fldCharType="separate"/><w:t>this</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>
<w:r><w:pict><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:pict></w:r><w:sdt><w:sdtPr/><w:sdtContent><w:r><w:t>box</w:t></w:r></w:sdtContent></w:sdt></w:p>
